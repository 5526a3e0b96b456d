"""The bundled maps, installed as `tui_rl.bundled`."""

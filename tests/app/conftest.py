from tests.session.conftest import ring

__all__ = ["ring"]

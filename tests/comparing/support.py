def everything(comparison):
    """All of a comparison's results, to compare bit for bit."""
    curves = [[part.tobytes() for part in row.curve] for row in comparison.rows()]
    return comparison.report(), curves

from explorer.views.chart import Chart, Point, Scale

__all__ = ["Chart", "Point", "Scale"]

"""Flights and later days: setting them up, bagging, and the draw that brings the bags together."""

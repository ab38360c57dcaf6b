"""Recursive neural networks over trees and DAGs."""

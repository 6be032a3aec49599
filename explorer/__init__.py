"""Forest Explorer: decision trees and their relatives, one decision at a time."""

"""Four questions about a recipe, each answered in steps. The app and the command line tell them."""

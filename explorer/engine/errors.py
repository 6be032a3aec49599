"""The one error that means "the input is at fault, and this sentence says how"."""


class InputError(ValueError):
    """A user's mistake. The app and the command line show its message and nothing else."""


class NotFittedError(InputError, AttributeError):
    """A model was used before it had seen any rows."""


class NoClassesError(InputError, AttributeError):
    """A model of numbers was asked for something that only classes have."""

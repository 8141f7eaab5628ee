"""`python -m webapp` is the command `handspot`, for where that isn't on the PATH."""

from webapp.cli import main

if __name__ == "__main__":
    main()

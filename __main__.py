"""`python -m tapeless` is the `tapeless` command."""

from .cli import main

if __name__ == "__main__":
    main()

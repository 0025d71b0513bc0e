"""`python -m boolrough`."""

from boolrough.cli import main

if __name__ == "__main__":
    main()

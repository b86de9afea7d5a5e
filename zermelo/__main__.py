"""`python -m zermelo` is the `zermelo` command, for starting Zermelo with a known interpreter."""

from engine.__main__ import main

if __name__ == "__main__":
    main()

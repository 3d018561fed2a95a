"""What is the same in every sandbox."""

HOME = "/home/dev"
PATH = "/usr/local/bin:/usr/bin:/bin"
PYTHON = "/usr/bin/python3"
NOBODY = 65534
MEGABYTE = 1 << 20
MEMORY_MB = 4096

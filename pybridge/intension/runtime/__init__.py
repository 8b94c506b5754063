"""What every part needs of the machine: files, time, processes, caches and progress."""

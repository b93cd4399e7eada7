"""What the user names as input: files, folders, standard input and file objects."""

"""Who is asking: the one owner with a token, one of many people with a password, or a program with a token."""

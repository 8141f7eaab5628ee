"""Who is asking: the one owner with a token (`owner`), or one of many people with a password (`sign_in`)."""

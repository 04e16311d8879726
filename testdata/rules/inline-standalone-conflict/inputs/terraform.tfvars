rules = [{ port = 22 }]

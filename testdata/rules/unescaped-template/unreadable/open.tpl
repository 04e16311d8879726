%{ if a } # want "no partner.*invalid-file"

echo ${A:-1} # want "no HCL expression"

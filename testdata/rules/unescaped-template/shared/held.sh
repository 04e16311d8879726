echo ${B:-x} # want "may read the same file"

echo ${B:-x} # want "hides the error"

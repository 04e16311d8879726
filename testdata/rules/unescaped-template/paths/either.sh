echo ${a} ${b} ${HOME} # want "names HOME"

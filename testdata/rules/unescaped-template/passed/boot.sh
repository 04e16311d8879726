echo ${port} ${HOME}

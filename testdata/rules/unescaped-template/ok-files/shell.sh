echo ${HOME} ${DIR:-/srv}

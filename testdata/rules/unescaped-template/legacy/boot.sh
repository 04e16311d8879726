curl -w '%{http_code}' ${a.b} $$${port} $$$${HOME} $${HOME}
echo ${DIR:-/srv} # want "no HCL expression"

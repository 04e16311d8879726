#!/bin/sh
# a comment is rendered too: ${HOME} # want "names HOME, which templatefile.. is not given"
# OLD=1
RELEASE=4.2
while read -r first rest; do echo "${rest}" "${RELEASE}"; done # want "sets rest" "sets RELEASE"
echo ${OLD} ${region} ${U-x} # want "names OLD" "region = var.region" "names U-x"
docker run -e MODE=fast "${MODE}" # want "add it to the variables"
echo "${DIR:-/srv}" ${f//a/b} ${p/*/x} ${@} "${a:-${b:-c}}" # want "DIR" "f//" "p/" "@" "a:-" "b:-c"
echo "${port:-8080}" ${1} # want "write the operation in HCL" "rendered as 1"
echo ${port + offset} ${var.region} # want "offset = " "sees only the variables"
echo ${upper(port} # want "not valid HCL"
curl -w '%{http_code}' # want "no HCL directive"
%{ for host in hosts ~}
echo ${host} ${join(",", [for h in hosts : "${h}:${port}"])} $${FINE}
%{ endfor ~}
echo ${host} # want "names host"
echo ${list[$i]} # want "no HCL expression"

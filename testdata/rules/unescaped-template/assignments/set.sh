export A=1 B=2
read -r -p "name: " NAME
mapfile -t LINES < list
while getopts "a:" opt; do :; done
case $1 in a) MODE=x ;; esac
echo ${B} ${NAME} ${LINES} ${opt} ${MODE} # want "sets B" "sets NAME" "sets LINES" "sets opt" "sets MODE"
cat > next.sh <<'END'
INNER=1
echo ${INNER} # want "sets INNER"
END

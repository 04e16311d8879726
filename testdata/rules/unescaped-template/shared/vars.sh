A=1
echo ${A} # want "renders the same file in another way"
echo ${B:-x} # want "B:-x" "B:-x"

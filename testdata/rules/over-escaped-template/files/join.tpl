#!/usr/bin/env bash
join $${seed} $port # want "only escaped" "without braces"
dir=/srv
echo "it's $$(date)" $$USER $$dir # want "process id" "USER" "dir"
echo ${used} $${used} $used $${HOME}
OWN=1; echo $${OWN}
echo $$ /tmp/x.$$ $$_tmp "pa$$WORD" \$$NAME 'a $$B' $$lower # $$(comment)
cat >Makefile <<-'MK'
	echo $$HOME
MK

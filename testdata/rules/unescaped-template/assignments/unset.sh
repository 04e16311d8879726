curl "http://localhost/?a=1&region=2"
connect "server=db;user=app"
python3 -c 'run(zone=1)'
deploy --set \
  tier=web
cat > app.ini <<END
port=80
END
echo ${region} ${user} ${zone} ${tier} ${port} # want "add it" "add it" "add it" "add it" "add it"

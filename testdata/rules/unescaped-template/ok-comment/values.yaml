relabelings:
#  - regex: (.*)
#    replacement: ${1}

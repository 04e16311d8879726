x: &x {a: 1}
ys:
  - <<: *x
    b: yes
  - "2"

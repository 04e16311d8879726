script: ${templatefile("${dir}/inner.sh", { n = 1 })}

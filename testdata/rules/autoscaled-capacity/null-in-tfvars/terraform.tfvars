size = null

${more ? templatefile("self.tpl", { more = false }) : ""}

variable "region" {}

locals {
  home    = "homes/${aws:username}/${aws:PrincipalTag/team}" # want "aws:username. is no HCL expression" "aws:PrincipalTag"
  stack   = "${AWS::Region}"                                 # want "no HCL expression"
  status  = "curl -w '%{http_code}'"                         # want "no HCL directive"
  nested  = join(",", [for s in ["a"] : "${s}${upper("${f##*/}")}"]) # want "f##"
  stage   = "https://${stageVariables.host}/"                # want "names nothing"
  zone    = "${region}a"                                     # want `(?s)names nothing.*\{var.region\}`
  script  = "var x = ${a === b}"                             # want "no HCL expression"
  regroup = replace("ab", "/(a)/", "${1}x")                  # want "rendered as 1"
  keys    = { "${saml:sub}" = 1 }                            # want "saml:sub"
}

resource "terraform_data" "boot" {
  input = <<-SH
    DIR=/srv
    TOKEN=${TOKEN} # want "names nothing"
    for f in "${files[@]}"; do # want "files"
      cp "${f}" "${DIR}/${OUT:-${var.region}}" # want "sets f itself" "sets DIR itself" "OUT:-"
    done
    echo ${#files[@]} "${HOME}" # want "#files" "HOME. names nothing"
  SH

  provisioner "remote-exec" {
    inline = [
      "export V=1",
      "echo ${V} ${self.id}", # want "sets V itself"
    ]
  }
}

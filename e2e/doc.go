// Package e2e tests the built tfsteady binary together with the real tools that
// people use it with: OpenTofu, the AWS provider, git, pre-commit and Neovim.
//
// The tests are behind the build tag "tools". A tool that is missing fails its
// test and never skips it, so a green run means that everything was tried.
// docs/development.md says how to install the tools.
package e2e

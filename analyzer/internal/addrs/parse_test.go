package addrs

import "testing"

func TestAddressesRoundTrip(t *testing.T) {
	for _, text := range []string{
		`aws_x.y`, `aws_x.y[0]`, `aws_x.y["0"]`, `data.aws_x.y[1]`, `module.a`,
		`module.a["p"].module.b[2].aws_x.y[""]`, `aws_x.y["a\"b\\c$${d}%%{e}\né$f"]`,
	} {
		if addr, ok := Parse(text); !ok || addr.String() != text {
			t.Errorf("Parse(%s) = %s, %v", text, addr, ok)
		}
	}
	for _, text := range []string{``, `x`, `module`, `data.x`, `x.y.z`, `x.y[0].a.b`, `x.y[0][1]`, `x.y[1.5]`, `x.y[var.k]`, `x[0].y`} {
		if addr, ok := Parse(text); ok {
			t.Errorf("Parse(%s) = %s, want a failure", text, addr)
		}
	}
}

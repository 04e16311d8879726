package provider

import "testing"

func TestOverlap(t *testing.T) {
	for _, tt := range []struct {
		a, b string
		want bool
	}{
		{"", "< 5.0", true},
		{"not a version", ">= 5.0", true},
		{"~> 4.0", ">= 5.0", false},
		{"~> 4.39.0", ">= 4.40", false},
		{"~> 4.39", ">= 4.40", true},
		{"~> 4", ">= 5.0", true},
		{">= 5.0", "< 5.0", false},
		{"> 4.67.0", "< 5.0", true},
		{"<= 5.0.0", ">= 5.0", true},
		{"5.100.0", "< 5.0", false},
		{"= 4.67.0", "< 5.0", true},
		{">= 3.0, != 3.0.0, < 3.1", "< 5.0", true},
		{"6.0.0-beta1", ">= 5.0", true},
		{"6.0.0-beta1", "< 5.0", false},
	} {
		if got := Overlap(tt.a, tt.b); got != tt.want {
			t.Errorf("Overlap(%q, %q) = %v", tt.a, tt.b, got)
		}
	}
}

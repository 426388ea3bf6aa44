package outbound

import (
	"net/netip"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// None of these addresses is dialled: the test asks the check alone.
func TestWhichAddressesMayBeReached(t *testing.T) {
	const (
		public    = "8.8.8.8 172.32.0.1 2606:4700::1111 ::ffff:8.8.8.8 64:ff9b::808:808"
		loopback  = "127.0.0.1 127.9.9.9 ::1 ::ffff:127.0.0.1 64:ff9b::7f00:1"
		private   = "10.1.2.3 172.16.0.1 192.168.1.1 100.64.0.1 fd12::1 ::ffff:10.1.2.3"
		linkLocal = "169.254.1.1 169.254.169.254 ::ffff:169.254.169.254 64:ff9b::a9fe:a9fe"
		metadata  = "100.100.100.200 fd00:ec2::254 168.63.129.16"
		other     = "0.0.0.0 0.1.2.3 :: ::7f00:1 224.0.0.1 255.255.255.255 ff02::1 fe80::1%eth0 fec0::1 2002:7f00:1::1 2001::1 64:ff9b:1::1"
	)
	all := strings.Fields(strings.Join([]string{public, loopback, private, linkLocal, metadata, other}, " "))
	for setting, want := range map[string]string{
		"":                   public,
		"loopback":           public + " " + loopback,
		" Private, loopback": public + " " + loopback + " " + private,
		"10.1.0.0/16":        public + " 10.1.2.3 ::ffff:10.1.2.3",
		"169.254.1.1":        public + " 169.254.1.1",
		"fd00:ec2::254":      public + " fd00:ec2::254",
	} {
		allowed, err := ParseNetworks(setting)
		require.NoError(t, err)
		var reached []string
		for _, address := range all {
			if allowed.check(netip.MustParseAddr(address)) == nil {
				reached = append(reached, address)
			}
		}
		assert.ElementsMatch(t, strings.Fields(want), reached, "with %q", setting)
	}

	_, err := ParseNetworks("loopback,intranet")
	require.ErrorContains(t, err, `"intranet" is not`)
}

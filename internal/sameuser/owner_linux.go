package sameuser

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"net/netip"
	"os"
	"slices"
	"strconv"
)

// owner returns the user who opened the socket that connects from one address to another.
func owner(from, to netip.AddrPort) (int, error) {
	// The tables are read in pieces, and can miss a row while other sockets come and go.
	for range 3 {
		row, err := findSocket(from, to)
		if err != nil {
			return 0, err
		}
		const uid, inode = 7, 9
		if len(row) <= inode {
			continue
		}
		// A socket that has been closed has no inode, and may be listed as root's whoever opened it.
		if string(row[inode]) == "0" {
			break
		}
		return strconv.Atoi(string(row[uid]))
	}
	return 0, errNoOwner
}

// findSocket returns the fields of a socket's row in the kernel's tables, or nil.
func findSocket(from, to netip.AddrPort) ([][]byte, error) {
	if from.Addr().Is4() {
		if row, err := findRow("/proc/net/tcp", from, to); row != nil || err != nil {
			return row, err
		}
	}
	// An IPv6 socket can connect to an IPv4 address too, as Java's do.
	mapped := func(a netip.AddrPort) netip.AddrPort {
		return netip.AddrPortFrom(netip.AddrFrom16(a.Addr().As16()), a.Port())
	}
	row, err := findRow("/proc/net/tcp6", mapped(from), mapped(to))
	if errors.Is(err, fs.ErrNotExist) { // The kernel has no IPv6.
		return nil, nil
	}
	return row, err
}

func findRow(table string, from, to netip.AddrPort) ([][]byte, error) {
	file, err := os.Open(table)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	addresses := []byte(": " + spell(from) + " " + spell(to) + " ")
	rows := bufio.NewScanner(file)
	for rows.Scan() {
		if bytes.Contains(rows.Bytes(), addresses) {
			return bytes.Fields(rows.Bytes()), nil
		}
	}
	return nil, rows.Err()
}

// spell writes an address as the tables do: in hexadecimal, as 32-bit words in the machine's byte order.
func spell(address netip.AddrPort) string {
	var text []byte
	for word := range slices.Chunk(address.Addr().AsSlice(), 4) {
		text = fmt.Appendf(text, "%08X", binary.NativeEndian.Uint32(word))
	}
	return fmt.Sprintf("%s:%04X", text, address.Port())
}

package console

import (
	"embed"
	"fmt"
	"hash/crc32"
	"io/fs"
	"net/http"
	"sync"
)

//go:embed static
var static embed.FS

// staticVersion changes with any static file, so that browsers may keep them for good.
var staticVersion = sync.OnceValue(func() string {
	sum := crc32.NewIEEE()
	names, _ := fs.Glob(static, "static/*.*")
	for _, name := range names {
		content, _ := static.ReadFile(name)
		_, _ = sum.Write(content)
	}
	return fmt.Sprintf("%x", sum.Sum32())
})

func staticURL(name string) string { return "/static/" + name + "?v=" + staticVersion() }

func serveStatic(w http.ResponseWriter, r *http.Request) {
	if r.URL.Query().Get("v") == staticVersion() {
		w.Header().Set("Cache-Control", "public, max-age=31536000, immutable")
	}
	http.FileServerFS(static).ServeHTTP(w, r)
}

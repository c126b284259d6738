// Go's archive/zip, which k3s and RKE2 use for snapshots.
//
//	gozip pack FILE     writes FILE.zip with one deflated entry, and removes FILE
//	gozip list FILE.zip reads every entry to its end, which checks its CRC, and prints it as JSON
package main

import (
	"archive/zip"
	"encoding/json"
	"io"
	"log"
	"os"
)

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func pack(path string) {
	plain, packed := must(os.Open(path)), must(os.Create(path+".zip"))
	header := must(zip.FileInfoHeader(must(plain.Stat())))
	header.Method = zip.Deflate
	archive := zip.NewWriter(packed)
	must(io.Copy(must(archive.CreateHeader(header)), plain))
	check(archive.Close())
	check(packed.Close())
	check(os.Remove(path))
}

func list(path string) {
	for _, entry := range must(zip.OpenReader(path)).File {
		check(json.NewEncoder(os.Stdout).Encode(map[string]any{
			"name":     entry.Name,
			"deflated": entry.Method == zip.Deflate,
			"mode":     entry.Mode().String(),
			"modified": entry.Modified.Unix(),
			"bytes":    must(io.Copy(io.Discard, must(entry.Open()))),
		}))
	}
}

func main() {
	map[string]func(string){"pack": pack, "list": list}[os.Args[1]](os.Args[2])
}

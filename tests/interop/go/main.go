// Writes, reads, appends, lists, renames and deletes with colinmarc/hdfs, on the NameNode that the argument names.
package main

import (
	"bytes"
	"errors"
	"fmt"
	"log"
	"math/rand"
	"os"
	"syscall"
	"time"

	"github.com/colinmarc/hdfs/v2"
)

const block = 1 << 20

func check(err error) {
	if err != nil {
		log.Panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func expect(what string, holds bool) {
	if !holds {
		log.Panicf("wrong: %s", what)
	}
}

func expectError(wanted, found error) {
	expect(fmt.Sprintf("wanted %v, found %v", wanted, found), errors.Is(found, wanted))
}

func main() {
	client := must(hdfs.New(os.Args[1]))
	data := make([]byte, 3*block+1234)
	rand.New(rand.NewSource(1)).Read(data)

	check(client.MkdirAll("/go/many", 0o755))
	writer := must(client.CreateFile("/go/file", 3, block, 0o644))
	must(writer.Write(data[:777]))
	check(writer.Flush())
	must(writer.Write(data[777 : 2*block+500]))
	check(writer.Close()) // This client does not retry a close, so the first answer must be yes.
	writer = must(client.Append("/go/file"))
	must(writer.Write(data[2*block+500:]))
	check(writer.Close())
	expect("the content", bytes.Equal(must(client.ReadFile("/go/file")), data))

	reader := must(client.Open("/go/file"))
	across := make([]byte, 1000)
	must(reader.ReadAt(across, block-300))
	expect("a read across two blocks", bytes.Equal(across, data[block-300:block+700]))
	expect("the checksum's length", len(must(reader.Checksum())) == 16)
	check(reader.Close())

	for i := 0; i < 1100; i++ {
		check(client.CreateEmptyFile(fmt.Sprintf("/go/many/%d", i)))
	}
	expect("a listing of two pages", len(must(client.ReadDir("/go/many"))) == 1100)
	expect("the summary", must(client.GetContentSummary("/go")).Size() == int64(len(data)))
	expect("the capacity", must(client.StatFs()).Capacity > 0)

	check(client.Rename("/go/file", "/go/moved"))
	check(client.Chmod("/go/moved", 0o600))
	check(client.Chtimes("/go/moved", time.Unix(1, 0), time.Unix(2, 0)))
	status := must(client.Stat("/go/moved"))
	expect("the status", status.Name() == "moved" && status.Mode().Perm() == 0o600 && status.ModTime().Unix() == 2)
	check(client.SetXAttr("/go/moved", "user.colour", "red"))
	expect("the attribute", must(client.GetXAttrs("/go/moved", "user.colour"))["user.colour"] == "red")
	expect("a truncate at a block's end", must(client.Truncate("/go/moved", block)))
	expect("the truncated content", bytes.Equal(must(client.ReadFile("/go/moved")), data[:block]))

	_, err := client.Open("/go/file")
	expectError(os.ErrNotExist, err)
	expectError(os.ErrExist, client.CreateEmptyFile("/go/moved"))
	expectError(syscall.ENOTEMPTY, client.Remove("/go"))
	stranger := must(hdfs.NewClient(hdfs.ClientOptions{Addresses: os.Args[1:2], User: "nobody"}))
	err = stranger.Remove("/go/moved")
	expectError(os.ErrPermission, err)

	check(client.RemoveAll("/go"))
	_, err = client.Stat("/go")
	expectError(os.ErrNotExist, err)
	fmt.Println("passed")
}

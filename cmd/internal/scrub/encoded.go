package scrub

import (
	"regexp"
	"strconv"
	"strings"
)

var (
	// urlText is a part of a URL that holds nothing of the JSON around it, but for an escaped ampersand.
	urlText = regexp.MustCompile(`(?:[^\s"\\]|\\+u0026)+`)
	// urlCode stands for one character. An exec's next argument stands for the blank before it.
	urlCode = regexp.MustCompile(`%[[:xdigit:]]{2}|\+|(?:\?|&|\\+u0026)command=|\\+u0026`)
)

// encodedValues finds the credentials that show only once a URL is decoded, as in the audit event of kubectl exec.
func encodedValues(text string) (found []stretch) {
	if !isEncoded(text) {
		return nil
	}
	for _, url := range urlText.FindAllStringIndex(text, -1) {
		if !isEncoded(text[url[0]:url[1]]) {
			continue
		}
		decoded, offsets := decodeURL(text[url[0]:url[1]])
		for _, secret := range plainValues(decoded) {
			found = append(found, stretch{url[0] + offsets[secret.start], url[0] + offsets[secret.end]})
		}
	}
	return found
}

func isEncoded(text string) bool {
	return strings.Contains(text, "%3") || strings.Contains(text, "%2") || strings.Contains(text, "command=")
}

// decodeURL also returns where each decoded byte, and then the end, stands in the URL.
func decodeURL(url string) (string, []int) {
	var decoded []byte
	var offsets []int
	at := 0
	for _, code := range append(urlCode.FindAllStringIndex(url, -1), []int{len(url), len(url)}) {
		for ; at < code[0]; at++ {
			decoded, offsets = append(decoded, url[at]), append(offsets, at)
		}
		decoded, offsets, at = append(decoded, characterOf(url[code[0]:code[1]])), append(offsets, at), code[1]
	}
	return string(decoded[:len(decoded)-1]), offsets
}

func characterOf(code string) byte {
	if digits, isByte := strings.CutPrefix(code, "%"); isByte {
		c, _ := strconv.ParseUint(digits, 16, 8)
		return byte(c)
	}
	if strings.HasSuffix(code, "u0026") {
		return '&'
	}
	return ' '
}

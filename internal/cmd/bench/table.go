package main

import (
	"fmt"
	"strings"
	"time"
)

// printTable prints a Markdown table whose columns after the first are aligned to the right.
func printTable(title string, header []string, rows [][]string) {
	fmt.Printf("\n### %s\n\n| %s |\n|---|%s\n", title, strings.Join(header, " | "), strings.Repeat("---:|", len(header)-1))
	for _, row := range rows {
		fmt.Printf("| %s |\n", strings.Join(row, " | "))
	}
}

func duration(d time.Duration) string {
	if d < time.Second {
		return fmt.Sprintf("%.0f ms", d.Seconds()*1000)
	}
	return fmt.Sprintf("%.2f s", d.Seconds())
}

func megabytes(bytes int64) string { return fmt.Sprintf("%.0f MB", float64(bytes)/1e6) }

func times[T time.Duration | int64](a, b T) string {
	return fmt.Sprintf("%.1f×", float64(a)/float64(b))
}

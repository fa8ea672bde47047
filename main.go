// Command belay-window shows the board in a window. Wails expects its program at the root of the project.
package main

import "belay/app/desktop"

func main() { desktop.Main() }

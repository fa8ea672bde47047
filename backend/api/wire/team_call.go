package wire

// MaxTeamCall is the most bytes in one call of an operation. It leaves room for attachments in base64.
const MaxTeamCall = 48 << 20

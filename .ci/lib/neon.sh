# A model of the NEON kernels on Neoverse V2, by llvm-mca. It is no measurement.

# The kernels, by patterns that match their functions' names.
NEON_KERNELS=(
  'SHA-256 with SHA2' 'enter.*native::Native<.*NeonSha2>, 4> as .*::compress::'
  'SHA-256' 'enter.*sha2::sliced::Sliced<.*::Q, 4>> as .*::compress::'
  'Keccak with SHA3' 'enter.*keccak::Integers<.*NeonSha3.*::permute::'
  'Keccak' 'enter.*keccak::Integers<.*::Q, 8>> as .*::permute::'
  'Ascon with SHA3' 'enter.*permutation::Integers<.*NeonSha3>, 2> as .*::absorb::'
  'Ascon' 'enter.*permutation::Integers<.*::Q, 2> as .*::absorb::'
  'LSH-256' 'enter.*lsh::kernels::Sliced<.*::Q, 4>> as .*::compress::'
)

# Prints the longest loop of the functions that match $1 in a disassembly, or all of one that has none.
longest_loop() {
  PATTERN=$1 awk -F '\t' '
    />:$/ { name = $0; sub(/>:$/, "", name); is_wanted = name ~ ENVIRON["PATTERN"]; next }
    is_wanted && NF > 1 {
      address = $1; gsub(/[ :]/, "", address); line[address] = ++count
      text[count] = $2 ~ /^(b|b\..*|bl|cbn?z|tbn?z|adrp?|ret)$/ ? "nop" : $2 " " $3
      if ($2 ~ /^(b\..*|cbn?z)$/ && match($3, /[0-9a-f]+ </)) {
        start = line[substr($3, RSTART, RLENGTH - 2)]
        if (start && count - start > last - first) { first = start; last = count }
      }
    }
    END { for (i = first ? first : 1; i <= (first ? last : count); i++) print text[i] }'
}

# neon_model DISASSEMBLY
neon_model() {
  local i loop status=0 mca=$HBSIG_TOOLS/llvm/bin/llvm-mca
  [[ -x $mca ]] ||
    micromamba create --quiet --yes --prefix "$HBSIG_TOOLS/llvm" --channel conda-forge llvm-tools=22
  for ((i = 0; i < ${#NEON_KERNELS[@]}; i += 2)); do
    loop=$(longest_loop "${NEON_KERNELS[i + 1]}" <"$1")
    [[ $loop ]] || fail "the loop of ${NEON_KERNELS[i]} was not found"
    "$mca" -mtriple=aarch64 -mcpu=neoverse-v2 -mattr=+sha2,+sha3 -iterations=100 <<<"$loop" |
      awk -v name="${NEON_KERNELS[i]}" -v spills="$(grep -c '^st.*\[sp' <<<"$loop")" '
        /^Instructions:/ { instructions = $2 / 100 }
        /^Total Cycles:/ { cycles = $3 / 100 }
        /^Resource pressure per iteration:/ {
          getline; getline
          for (i = 1; i <= NF; i++) if ($i + 0 > port) port = $i + 0
        }
        END {
          printf "%s: %d instructions, %d stores to the stack, %.1f cycles, busiest port %.1f, ratio %.2f\n",
            name, instructions, spills, cycles, port, cycles / port
          exit cycles > 1.25 * port
        }' || status=1
  done
  return $status
}

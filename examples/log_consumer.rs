//! Reports the failed requests in messages of log lines, as a consumer of Kafka or a socket would.
//!
//! `cargo run -p urlslice-examples --bin log-consumer datasets/samples/access.log`

use std::error::Error;

use tokio::sync::mpsc::{Receiver, channel};
use urlslice::arrow_array::cast::AsArray;
use urlslice::{Condition, Format, Plan, Reader};

/// Parsing starts no thread and never waits, so it can run right in the task.
async fn consume(mut messages: Receiver<Vec<u8>>) -> Result<(), urlslice::Error> {
    let plan = Plan::select(["status", "path"]).filter(Condition::of_row("status>=400")?);
    // With the format named, no sample is needed. Otherwise, pass the first message.
    let (mut parser, failures) =
        plan.prepare_lines(&Reader::new().format(Format::Combined), b"")?;

    while let Some(message) = messages.recv().await {
        let batch = failures.apply_block(&parser.parse(&message)?)?;
        let [statuses, paths] = ["status", "path"].map(|name| batch[name].as_string::<i32>());
        for (status, path) in statuses.iter().zip(paths) {
            println!("{} {}", status.unwrap_or("-"), path.unwrap_or("-"));
        }
    }
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    let log = std::fs::read_to_string(std::env::args().nth(1).ok_or("name an access log")?)?;
    tokio::runtime::Builder::new_current_thread().build()?.block_on(async {
        let (producer, messages) = channel(16);
        let consumer = tokio::spawn(consume(messages));
        // This stands in for the broker: each message holds two lines.
        for lines in Vec::from_iter(log.lines()).chunks(2) {
            producer.send(lines.join("\n").into_bytes()).await?;
        }
        drop(producer);
        Ok(consumer.await??)
    })
}

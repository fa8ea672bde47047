import "./cron.css";
import { useQuery } from "@tanstack/react-query";
import { folderName } from "../../agents/agent";
import { cronQuery } from "../../api/queries";
import type { CronTask } from "../../api/types";
import { Page } from "../../shell/Page";
import { Loaded } from "../../ui/Loaded";
import { Section } from "../../ui/Section";
import { TaskRow } from "./TaskRow";

const example = `name: tests
schedule: "*/30 * * * *"
command: npm test
condition: exitCode !== 0
target: shop
message: "The tests fail: \${output}"`;

export function CronPage() {
  return (
    <Page title="Cron" note="A task runs a command on a schedule, and sends what it finds to an agent.">
      <Loaded query={useQuery(cronQuery)}>
        {(tasks) => (tasks.length > 0 ? <Repos tasks={tasks} /> : <NoTasks />)}
      </Loaded>
    </Page>
  );
}

function Repos({ tasks }: { tasks: CronTask[] }) {
  return [...new Set(tasks.map(({ repo }) => repo))].map((repo) => (
    <Section key={repo} title={folderName(repo)} note={repo}>
      <ul className="panel rows">
        {tasks
          .filter((task) => task.repo === repo)
          .map((task) => (
            <TaskRow key={task.file} task={task} />
          ))}
      </ul>
    </Section>
  ));
}

function NoTasks() {
  return (
    <div className="panel empty">
      <strong>No tasks yet</strong>
      Save one like this as <code>.belay/cron/tests.yaml</code> in a repository, and run <code>belay trust</code> there.
      <pre className="output example">{example}</pre>
    </div>
  );
}

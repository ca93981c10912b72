import { RemovalPolicy } from 'aws-cdk-lib';
import { type ITable, Table } from 'aws-cdk-lib/aws-dynamodb';
import { ManagedPolicy, PolicyStatement } from 'aws-cdk-lib/aws-iam';
import type { Construct } from 'constructs';
import { GAMES_TABLE } from '../../functions/tables.ts';
import type { Handler } from '../constructs/handler.ts';
import { tableOf } from '../constructs/table.ts';
import type { Settings } from '../settings.ts';

/** Everything that visitors have stored. It outlives the stack. */
export function gamesTable(scope: Construct, { existingTable, disposable }: Settings): ITable {
  if (existingTable) return Table.fromTableName(scope, 'Games', existingTable);
  return tableOf(scope, 'Games', GAMES_TABLE, {
    pointInTimeRecoverySpecification: { pointInTimeRecoveryEnabled: true },
    deletionProtection: !disposable,
    // The table is kept even when the first deploy rolls back. The rollback could not delete a protected table, and
    // would be stuck.
    removalPolicy: RemovalPolicy.RETAIN,
  });
}

export function allowItems(handler: Handler, table: ITable): void {
  handler.allow(['dynamodb:GetItem', 'dynamodb:PutItem', 'dynamodb:DeleteItem', 'dynamodb:Query'], table.tableArn);
}

export function allowIndexes(handler: Handler, table: ITable): void {
  const indexes = Object.keys(GAMES_TABLE.indexes).map((name) => `${table.tableArn}/index/${name}`);
  handler.allow(['dynamodb:Query'], ...indexes);
}

/** What `game-suite backup` and `game-suite restore` need. */
export function backupPolicy(scope: Construct, table: ITable): ManagedPolicy {
  const actions = ['dynamodb:Scan', 'dynamodb:GetItem', 'dynamodb:PutItem'];
  return new ManagedPolicy(scope, 'Backup', {
    description: 'Back up and restore the games table',
    statements: [new PolicyStatement({ actions, resources: [table.tableArn] })],
  });
}
